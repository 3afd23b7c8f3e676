# shellcheck shell=bash
# Installing packages, for ./dev and CI. Everything here prints to standard error.

say() { echo "dev: $*" >&2; }

fail() {
  say "$@"
  exit 1
}

# apt_install PACKAGE... installs those that are missing.
apt_install() {
  local package missing=() as_root=(env)
  for package; do
    [[ $(dpkg-query --show --showformat='${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
      missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0

  ((EUID == 0)) || as_root=(sudo env)
  say "installing with apt: ${missing[*]}"
  # One unreachable third-party source need not stop the installation.
  "${as_root[@]}" apt-get update -qq || true
  "${as_root[@]}" DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq -y --no-install-recommends "${missing[@]}" >/dev/null
} >&2

conda_tool() {
  type -P micromamba || type -P mamba || type -P conda ||
    fail "this needs micromamba, mamba or conda on the PATH"
}

# conda_environment PREFIX FILE makes PREFIX hold what FILE lists, from conda-forge.
conda_environment() {
  local tool
  cmp -s "$2" "$1/environment.yml" && return
  tool=$(conda_tool) || exit
  say "installing from conda-forge into $1: $(sed -n '/^dependencies:/,$s/^  - //p' "$2" | xargs)"
  rm -rf "$1"
  "$tool" env create --quiet --yes --prefix "$1" --file "$2" || fail "the installation failed"
  cp "$2" "$1/environment.yml"
} >&2
