#!/usr/bin/env bash
# Installs a finished build, and uses it from outside the checkout by each route.
# usage: installed.sh BUILD_FOLDER LIBDIR VERSION
build=$1 libdir=$2 version=$3
root=$(realpath "$(dirname "$0")/../..")
# shellcheck source=../../common/tests/expect.bash
source "$root/common/tests/expect.bash"
cp -r "$root/examples" .
scanned='0 1 6 6 7 9 9'

expect_message '' cmake --install "$build" --prefix "$PWD/prefix"
expect_message '' cpack --config "$build/CPackConfig.cmake" -B archive

# The archive holds the same files. All that follows uses it, at a place that no build has seen.
mkdir unpacked && tar -xzf archive/upsweep-"$version"-*.tar.gz -C unpacked --strip-components 1
expect_output '' diff -r --no-dereference prefix unpacked
rm -r prefix
prefix=$PWD/unpacked
lib=$prefix/$libdir
expect_error 1 '' grep -rF -e "$root" -e "$build" "$lib/cmake" "$lib/pkgconfig"

for name in blockscan flock scan segscan sort; do
    expect_output "upsweep-$name $version" "$prefix/bin/upsweep-$name" --version
done
expect_output '' test -f "$prefix/include/upsweep/device/scan.cuh"

dynamic() { objdump -p "$2" | awk -v tag="$1" '$1 == tag { print $2 }'; }
exported() { nm -D --defined-only --format=just-symbols "$lib"/*.so; }
declared() { cat "$prefix"/include/upsweep/*.h | grep -oP '^UPSW_API .*?\Kupsw_\w+(?=\()'; }
expect_output libupsweep.so.0.1 dynamic SONAME "$lib/libupsweep.so"
expect_error 1 '' grep -e cuda -e 'stdc++' <(dynamic NEEDED "$lib/libupsweep.so")
expect_error 1 '' grep -v '^upsw_' <(exported)
expect_error 1 '' grep -vxFf <(exported) <(declared)

expect_message '' cmake -S examples/installed -B found -DCMAKE_PREFIX_PATH="$prefix"
expect_message '' cmake --build found
expect_output "$scanned" found/with_shared
expect_output "$scanned" found/with_static
expect_error 1 '' grep upsweep <(dynamic NEEDED found/with_static)

export PKG_CONFIG_PATH=$lib/pkgconfig
expect_output "$version" pkg-config --modversion upsweep
read -ra flags < <(pkg-config --cflags --libs upsweep)
strict=(-Wall -Wextra -Wno-missing-field-initializers -Werror)
expect_output '' cc -std=c11 -pedantic "${strict[@]}" examples/first_scan.c "${flags[@]}" -o from_c
expect_output "$scanned" env LD_LIBRARY_PATH="$lib" ./from_c
expect_output '' c++ "${strict[@]}" -x c++ examples/first_scan.c "${flags[@]}" -o from_cxx
expect_output "$scanned" env LD_LIBRARY_PATH="$lib" ./from_cxx
expect_output '' c++ -std=c++2b "${strict[@]}" -fsyntax-only examples/tests/types.cpp "${flags[0]}"

read -ra flags < <(pkg-config --static --cflags --libs upsweep)
expect_output '' cc examples/first_scan.c "${flags[@]/#-lupsweep/-l:libupsweep.a}" -o static
expect_output "$scanned" ./static
finish
