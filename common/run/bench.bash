# ./run bench, ./run profile and ./run publish
# shellcheck shell=bash

note_commit() {
    : "${UPSWEEP_COMMIT:=$(git describe --always --dirty 2>/dev/null || echo unknown)}"
    export UPSWEEP_COMMIT
}

# NVIDIA publishes CCCL's newest headers in this Python package; its 1.2.1 has CCCL 3.6.0.
cccl_release=1.2.1

# Sets UPSWEEP_CCCL to those headers, unless the caller has set it. Empty means the toolkit's.
fetch_cccl() {
    [[ -z ${UPSWEEP_CCCL+set} ]] || return 0
    local folder=$PWD/build/cuda-cccl-$cccl_release
    UPSWEEP_CCCL=$folder/cuda/cccl/headers/include
    [[ ! -d $UPSWEEP_CCCL ]] || return 0
    want python3-pip python3 -m pip --version
    say "fetching cuda-cccl $cccl_release, for the peers"
    if ! install_missing || ! python3 -m pip install --quiet --disable-pip-version-check \
        --retries 1 --no-deps --no-compile --target "$folder" "cuda-cccl==$cccl_release" >&2; then
        say "going on with the toolkit's CCCL, which may lack some peers"
        UPSWEEP_CCCL=
    fi
}

# Builds the subproject of this name, or all for an empty one, and lists them in `folders`.
build_to_measure() {
    local name=$1 names=() folder
    for folder in $(subprojects); do
        names+=("$(name_of "$folder")")
        if [[ -z $name || $name == "${names[-1]}" ]]; then folders+=("$folder"); fi
    done
    ((${#folders[@]})) || bad_usage "there is no program $name; NAME is one of: ${names[*]}"

    note_commit
    fetch_cccl
    configure -DUPSWEEP_CCCL="$UPSWEEP_CCCL"
    build --target "${folders[@]}"
}

# It runs in the caller's own Python, since .venv cannot see into another virtual environment.
bench_package() {
    local save=$1 csv=()
    python3 -c 'import numpy, torch' || fail "this benchmark needs NumPy and PyTorch in python3"
    prepare_package
    note_commit
    configure "${with_package[@]}"
    build --target upsweep_python
    if $save; then
        mkdir -p python/results
        csv=(--csv python/results)
    fi
    PYTHONPATH=build/python${PYTHONPATH:+:$PYTHONPATH} \
        python3 python/bench/against_torch.py "${csv[@]}"
}

run_bench() {
    local argument name='' save=false folders=() folder csv=()
    for argument; do
        if [[ $argument == --save ]]; then
            save=true
        elif [[ $argument != -* && -z $name ]]; then
            name=$argument
        else
            bad_usage "bench does not take $argument"
        fi
    done
    if [[ $name == python ]]; then
        bench_package $save
        return
    fi
    build_to_measure "$name"
    for folder in "${folders[@]}"; do
        if $save; then
            mkdir -p "$folder/results"
            csv=(--csv "$folder/results/")
        fi
        "build/bin/upsweep-$(name_of "$folder")" bench "${csv[@]}"
    done
}

run_profile() {
    (($# <= 1)) || bad_usage "profile takes only a NAME"
    local folders=() folder
    build_to_measure "${1:-}"
    for folder in "${folders[@]}"; do
        if [[ -f $folder/results/profile.txt ]]; then
            bash common/profile/profile.sh "build/bin/upsweep-$(name_of "$folder")" "$folder/results"
        else
            say "$folder has no results/profile.txt"
        fi
    done
}

run_publish() {
    [[ $* == '' || $* == --check ]] || bad_usage "publish takes only --check"
    use_python common/report/requirements.txt
    .venv/bin/python -m common.report "$@"
}
