# ./run torch and ./run wheel
# shellcheck shell=bash

# Its Python has the version of .venv's, so that it can import the module that ./run test builds.
run_torch() {
    (($# == 0)) || bad_usage "torch takes no arguments"
    local version folder=${UPSWEEP_TORCH:-$PWD/build-torch}
    prepare_package
    version=$(.venv/bin/python -c 'import sysconfig; print(sysconfig.get_python_version())')
    if [[ ! -x $folder/bin/python ]]; then
        command -v micromamba >/dev/null ||
            fail "install micromamba to fetch PyTorch, or set UPSWEEP_TORCH to an environment with it"
        say "fetching PyTorch from conda-forge, into $folder"
        micromamba create --yes --quiet --prefix "$folder" --override-channels --channel conda-forge \
            "python=$version" pytorch-cpu pytest hypothesis scipy >&2
    fi
    configure "${with_package[@]}"
    build --target upsweep_python
    PYTHONPATH=build/python "$folder/bin/python" -m pytest --quiet -p no:cacheprovider python/tests \
        -k 'torch or example'
}

run_wheel() {
    (($# == 0)) || bad_usage "wheel takes no arguments"
    local cards
    want jq jq --version
    prepare_package
    .venv/bin/python -c 'import sys; sys.exit(sys.version_info < (3, 12))' ||
        say "this wheel will serve only its own version of Python: the stable ABI takes 3.12 or later"
    cards=$(jq -r '.configurePresets[] | select(.name == "release")
                   | .cacheVariables.CMAKE_CUDA_ARCHITECTURES' CMakePresets.json)
    CUDAARCHS=${CUDAARCHS:-$cards} .venv/bin/python -m pip wheel --no-deps --wheel-dir dist .
}
