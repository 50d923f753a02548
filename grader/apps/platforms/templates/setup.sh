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

# Debian 12 and Ubuntu 24.04 have all that Strand needs. Older releases lack fmt 9 and more.
apt_is_new_enough() {
    local version
    apt-get update -q || return
    version=$(LC_ALL=C apt-cache policy libfmt-dev | sed -n 's/ *Candidate: \([0-9]\)/\1/p')
    dpkg --compare-versions "${version:-0}" ge 9
}

make_conda_environment() {
    local micromamba
    if ! micromamba=$(command -v micromamba); then
        apt-get install -q --yes --no-install-recommends bzip2 ca-certificates curl
        curl --fail --location https://micro.mamba.pm/api/micromamba/linux-64/latest |
            tar --extract --bzip2 --directory "$here" bin/micromamba
        micromamba=$here/bin/micromamba
    fi
    sed '/# To test/,$d' "$here/course/environment.yml" >"$here/environment.yml"
    "$micromamba" create --yes --prefix "$here/tools" --file "$here/environment.yml"
    in_environment=("$micromamba" run --prefix "$here/tools")
}

in_environment=()
if apt_is_new_enough; then
    "$here/course/tools/setup.sh" build
else
    make_conda_environment
fi
"${in_environment[@]}" make -C "$here/course" JOBS=2

# Strand's cache goes by the times of these files, and an image keeps only whole seconds.
find "$here/course/build/runtime" -exec touch --date "@$(date +%s)" {} +
if [[ -d $here/tools ]]; then
    find -L "$here/tools/bin" -name '*++' -exec touch --date "@$(date +%s)" {} +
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
