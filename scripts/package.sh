#!/usr/bin/env bash
# Makes a stripped binary and a Debian package in target/dist, for machines that have no Rust.
#
#     scripts/package.sh [PROGRAM]
#
# Without PROGRAM it builds a release first. It needs dpkg-dev and binutils. The results run on systems whose C library
# is at least as new as this one's, so build on the oldest system that you want to serve.
set -euo pipefail
program=${1:+$(realpath "$1")}
cd "$(dirname "$0")/.."
if [ -z "$program" ]; then
  cargo build --release --locked
  program=target/release/halfblock
fi

root=$(mktemp -d)
trap 'rm -rf "$root"' EXIT
chmod 755 "$root"
put() { install -D -m 644 /dev/stdin "$root/$1"; }

mkdir -p target/dist
strip -o target/dist/halfblock "$program"
install -D target/dist/halfblock "$root/usr/bin/halfblock"
"$program" manpage | gzip -9n | put usr/share/man/man1/halfblock.1.gz
"$program" completions bash | put usr/share/bash-completion/completions/halfblock
"$program" completions zsh | put usr/share/zsh/vendor-completions/_halfblock
"$program" completions fish | put usr/share/fish/vendor_completions.d/halfblock.fish

doc=usr/share/doc/halfblock
put $doc/copyright < LICENSE
git ls-files README.md NOTICES.md docs | while read -r file; do put "$doc/$file" < "$file"; done
cargo tree --locked --edges normal --prefix none --format '{p}: {l}' | grep -v -e '(\*)' -e '^halfblock' | sort -u |
  put $doc/libraries.txt

# dpkg-shlibdeps insists on a source package's control file.
depends=$(cd "$root" && put debian/control < /dev/null && dpkg-shlibdeps -O usr/bin/halfblock && rm -r debian)
put DEBIAN/control <<END
Package: halfblock
Version: $("$program" --version | cut -d ' ' -f 2)
Architecture: $(dpkg --print-architecture)
Maintainer: ${DEBFULLNAME:-$(git config user.name)} <${DEBEMAIL:-$(git config user.email)}>
Installed-Size: $(du -sk "$root" | cut -f 1)
Depends: ${depends#shlibs:Depends=}
Section: games
Priority: optional
Description: voxel explorer for the terminal
 Walk, map and question Minecraft worlds with no display, also over SSH,
 and ask any block why it did what it did.
END
dpkg-deb --root-owner-group --build "$root" target/dist
