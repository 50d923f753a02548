#!/usr/bin/env bash
# Runs once, as root, while the platform's image is built: gets the tools, builds Strand, and checks
# the skeleton, so that a job has only the submission to compile.
set -euo pipefail
here=$(dirname "$(realpath "$0")")
# shellcheck source=/dev/null
source "$here/settings.sh"
export DEBIAN_FRONTEND=noninteractive
umask 022
# Not every way of unpacking a zip file keeps which files are programs.
chmod +x "$here"/*.sh "$here"/course/tools/*.sh

# Where apt's packages are too old, as on Ubuntu 22.04, this folder gets conda-forge's.
export STRAND_TOOLS_HOME=$here
"$here/course/tools/setup.sh" build staff </dev/null
"$here/course/tools/setup.sh" --run make -C "$here/course" instructor

# Strand's cache goes by the times of these files, and an image keeps only whole seconds.
find "$here/course/build/runtime" -exec touch --date "@$(date +%s)" {} +
if [[ -d $here/strand-tools ]]; then
    find -L "$here/strand-tools/bin" -name '*++' -exec touch --date "@$(date +%s)" {} +
fi

# Solutions run as another user, who must reach the runtime.
chmod a+x "$here"
chmod -R a+rX "$here/course"

trial=$(mktemp -d)
trap 'rm -rf "$trial"' EXIT
if ! "$here/grade.sh" "$here/course/skeletons/${assignment:?}" /dev/null "$trial"; then
    echo "The autograder cannot check the skeleton on this image. The reason is above." >&2
    exit 1
fi
