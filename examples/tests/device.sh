#!/usr/bin/env bash
# Installs a finished build, and makes a program with the device headers from outside the checkout,
# by each route and with each library. It is compiled for sm_75, whatever the card. With a GPU it runs.
# usage: device.sh BUILD_FOLDER LIBDIR NVCC [--require-gpu]
build=$1 libdir=$2 nvcc=$3 require_gpu=${4:-}
root=$(realpath "$(dirname "$0")/../..")
# shellcheck source=../../common/tests/expect.bash
source "$root/common/tests/expect.bash"
cp -r "$root/examples" .
expect_message '' cmake --install "$build" --prefix "$PWD/prefix"
export PKG_CONFIG_PATH=$PWD/prefix/$libdir/pkgconfig
export LD_LIBRARY_PATH=$PWD/prefix/$libdir${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}

read -ra flags < <(pkg-config --cflags upsweep)
expect_message '' "$nvcc" -std=c++17 -arch=sm_75 "${flags[@]}" -c examples/released/device_api.cu
read -ra flags < <(pkg-config --libs upsweep)
expect_message '' "$nvcc" -arch=sm_75 device_api.o "${flags[@]}" -o shared
read -ra flags < <(pkg-config --static --libs upsweep)
expect_message '' "$nvcc" -arch=sm_75 device_api.o "${flags[@]/#-lupsweep/-l:libupsweep.a}" -o static

expect_message '' cmake -S examples/device -B found -DCMAKE_PREFIX_PATH="$PWD/prefix" \
    -DCMAKE_CUDA_COMPILER="$nvcc" -DCMAKE_CUDA_ARCHITECTURES=75
expect_message '' cmake --build found

for program in ./shared found/with_shared; do
    expect_message '' grep 'NEEDED.*upsweep' <(objdump -p $program)
done
for program in ./static found/with_static; do
    expect_error 1 '' grep 'NEEDED.*upsweep' <(objdump -p $program)
done

./shared 2>/dev/null
if [[ $? == 77 && -z $require_gpu ]]; then
    echo 'There is no GPU: the programs were built, and not run'
    finish
fi
for program in ./shared ./static found/with_shared found/with_static; do
    expect_output '' $program
done
finish
