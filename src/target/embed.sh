#!/bin/sh
# embed.sh PROFILE.yaml...: prints the C table of built-in profiles.
set -eu

echo '#include "target/profile.h"'
number=0
for file; do
    number=$((number + 1))
    echo "static const unsigned char text_${number}[] = {"
    od -An -v -tu1 "$file" | sed 's/[0-9][0-9]*/&,/g'
    echo '};'
done
echo 'const Builtin BUILTIN_PROFILES[] = {'
number=0
for file; do
    number=$((number + 1))
    echo "    {\"$(basename "$file" .yaml)\", text_$number, sizeof text_$number},"
done
echo '    {0},'
echo '};'
