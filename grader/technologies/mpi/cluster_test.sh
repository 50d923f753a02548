#!/usr/bin/env bash
# Tests --hostfile and --launcher on this node alone, with the real mpirun and a pretend launcher.
# usage: cluster_test.sh STRAND MPIRUN
set -euo pipefail
strand=$1
export MPIRUN=$2
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir "$scratch/shared folder"
cd "$scratch/shared folder"

# expect STATUS PHRASE COMMAND...
expect() {
    local status=0
    "${@:3}" >../log 2>&1 || status=$?
    if ((status != $1)) || ! grep -qF -- "$2" ../log; then
        echo "wanted status $1 and '$2', but got $status from: ${*:3}"
        cat ../log
        exit 1
    fi
}

printf '>a\nACGTACGTTGCAACGTAGCTAGCTAGGA\n>b\nAC\n>c\nTTTTGGGGCCCCAAAATTTTGGGG\n' >../reads.fa
printf '\xEF\xBB\xBF# as Windows saves it\r\nlocalhost slots=3\r\n' >../hosts
# It notes its arguments, then starts ranks as a site's launcher would.
cat >../launcher <<'END'
#!/bin/sh
echo "$1/$2/$3" >../launched
shift
exec "$MPIRUN" --allow-run-as-root --oversubscribe --bind-to none "$@"
END
# With this one, the program is not to be found where the ranks start.
cat >../unshared <<'END'
#!/usr/bin/env bash
exec "${@:3:$#-3}" /absent/program
END
# And with this one, the grader's folder is not, as if rank 0 were on another node.
cat >../elsewhere <<'END'
#!/usr/bin/env bash
exec "${@:3:$#-4}" /absent/folder "${@: -1}"
END
chmod +x ../launcher ../unshared ../elsewhere

run=("$strand" run mpi-csr --input ../reads.fa --set k=4)
spread=("${run[@]}" --reference baseline --workers 3)
"${run[@]}" --serial --output ../serial.txt

expect 0 "outside the sandbox" "${spread[@]}" --hostfile ../hosts --output ../hostfile.txt
cmp ../serial.txt ../hostfile.txt
expect 0 "outside the sandbox" "${spread[@]}" --launcher "../launcher 'a b'" --output ../site.txt
cmp ../serial.txt ../site.txt
[[ $(<../launched) == "a b/-n/3" ]]

expect 0 '"isolation": "none"' "$strand" bench mpi-csr --reference baseline --rung baseline \
    --only "$(sed -n '/^\[\[bench/{n;s/name = "\(.*\)"/\1/p;q}' \
        "$STRAND_COURSE/assignments/mpi-csr/assignment.toml")" \
    --set repeat_to=100000 --workers 2 --hostfile ../hosts --json -

expect 1 "  solution.cpp:" "${run[@]}" --workers 2 --hostfile ../hosts --output -
expect 3 "folder that all nodes share" "${spread[@]}" --launcher ../unshared --output -
expect 3 "Rank 0 started on" "${spread[@]}" --launcher ../elsewhere --output -
expect 3 "absent-launcher" "${spread[@]}" --launcher absent-launcher --output -
expect 2 "absent" "${spread[@]}" --hostfile absent --output -
expect 2 "--workers" "${run[@]}" --hostfile ../hosts --output -
expect 2 "no MPI ranks" "$strand" run pthread-kmers --input ../reads.fa --workers 2 \
    --hostfile ../hosts --output -

if [[ -n $(ls -A) ]]; then
    echo "left behind in the shared folder: $(ls -A)"
    exit 1
fi
