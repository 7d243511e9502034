# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Downloads from Debian's archive that need no root and leave apt's set-up alone.

debian_mirror() {
	local mirror

	# shellcheck disable=SC2016
	mirror=$({
		apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Label: Debian'
		# Until the first apt-get update, only its path tells which source is Debian's.
		apt-get indextargets --no-release-info --format '$(REPO_URI)' | sed -n '\|/debian/$|p'
	} | sed -n 1p)
	mirror=${DEBIAN_MIRROR:-$mirror}
	[ -n "$mirror" ] || die "apt has no Debian mirror; name one with DEBIAN_MIRROR="
	echo "$mirror"
}

# private_apt deb|deb-src SUITE DEB_ARCH APT_GET_ARGUMENT...
# Runs apt-get in the current folder, with lists that it then throws away.
private_apt() (
	mirror=$(debian_mirror) || exit
	state=$(mktemp -d)
	trap 'rm -rf "$state"' EXIT
	mkdir -p "$state"/{lists/partial,cache/archives/partial,parts}
	echo "$1 [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $2 main" \
		>"$state/sources.list"
	cat >"$state/apt.conf" <<-EOF
		#clear APT::Update;
		#clear APT::Architectures;
		APT::Architecture "$3";
		APT::Architectures { "$3"; };
		APT::Sandbox::User "$(id -un)";
		Acquire::Languages "none";
		Acquire::IndexTargets::deb::DEP-11::DefaultEnabled "false";
		Dir::Etc::SourceList "$state/sources.list";
		Dir::Etc::SourceParts "$state/parts";
		Dir::State::Lists "$state/lists";
		Dir::State::status "/dev/null";
		Dir::Cache "$state/cache";
	EOF
	shift 3
	apt-get -c "$state/apt.conf" -q update >&2 && apt-get -c "$state/apt.conf" -q "$@" >&2
)

# unpack_debian_packages FOLDER DEB_ARCH PACKAGE...: once, and without installing them.
unpack_debian_packages() (
	lock "$1.lock"
	[ ! -d "$1" ] || exit 0

	say "Fetching ${*:3} for $2"
	rm -rf "$1.partial"
	mkdir "$1.partial"
	cd "$1.partial" || exit
	private_apt deb bookworm "$2" download "${@:3}"
	for package in ./*.deb; do dpkg-deb -x "$package" .; done
	rm ./*.deb
	mv "$1.partial" "$1"
)

has_sha256() { [ -f "$1" ] && [ "$(sha256sum <"$1")" = "$2  -" ]; }

# fetch_debian_source SUITE PACKAGE=VERSION FILE SHA256
# Put the upstream tarball FILE of a source package into the download cache.
fetch_debian_source() (
	file=$CACHE/downloads/$3
	lock "$file.lock"
	if has_sha256 "$file" "$4"; then exit; fi
	command -v apt-get >/dev/null || exit

	say "Fetching $3 from Debian"
	mkdir -p "$file.partial" && cd "$file.partial" || exit
	private_apt deb-src "$1" "$(dpkg --print-architecture)" source --download-only --tar-only "$2" || exit
	if ! has_sha256 "$3" "$4"; then
		rm -rf "$file.partial"
		die "$3 has the wrong checksum"
	fi
	mv "$3" "$file" && rm -rf "$file.partial"
)
