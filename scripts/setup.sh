# shellcheck shell=bash
# The set-up that the other scripts share: `set_up` provides the compiler and the libraries, and
# `configure` prepares the build folder with them. docs/install.md describes the routes.
#
#   PARLOUR_SETUP   debian, installed or conda (default: the first of these that works)
#   PARLOUR_CONDA   the conda environment's folder (default: .env)
#   PARLOUR_BUILD   the build folder (default: build-release)
#   PARLOUR_PYTHON  a Python that has the modules (default: the first one found)

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=$(realpath -m "${PARLOUR_BUILD:-$root/build-release}")
conda_folder=$(realpath -m "${PARLOUR_CONDA:-$root/.env}")

packages=(
  g++ cmake ninja-build pkg-config libcli11-dev libdeflate-dev libflint-dev libfmt-dev libgmp-dev
  libhdf5-dev libhwy-dev libisal-dev libmpfr-dev libopenmpi-dev libspdlog-dev
  libtomlplusplus-dev libxxhash-dev nlohmann-json3-dev openmpi-bin
  python3-h5netcdf python3-h5py python3-matplotlib python3-tqdm python3-xarray
)
test_packages=(
  hdf5-tools libbenchmark-dev libglpk-dev libgmock-dev libgtest-dev librapidcheck-dev netcdf-bin
  pari-gp python3-ipykernel python3-nbclient python3-netcdf4 python3-pandas python3-pytest
  python3-pytest-xdist python3-scipy strace time
)
# Never put Debian's Slurm over a cluster's own.
command -v sbatch >/dev/null || test_packages+=(munge slurm-client slurmctld slurmd)
test_modules=(h5netcdf h5py ipykernel matplotlib nbclient netCDF4 pandas pytest scipy tqdm xarray xdist)

say() { printf '==> %s\n' "$*" >&2; }

fail() {
  printf 'error: %s\n' "$*" >&2
  exit 1
}

# Most cluster users have a sudo command but no right to it, and a failed try is reported.
can_be_root() {
  ((EUID == 0)) && return
  command -v sudo >/dev/null || return
  if [[ -t 0 && " $(id -Gn) " =~ \ (sudo|admin|wheel)\  ]]; then sudo -v; else sudo -n true 2>/dev/null; fi
}

apt_get() {
  local command=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -y -o DPkg::Lock::Timeout=120 "$@")
  if ((EUID == 0)); then "${command[@]}"; else sudo "${command[@]}"; fi
}

install_packages() {
  command -v apt-get >/dev/null || return
  local package missing=()
  for package; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  can_be_root || return
  say "Installing Debian packages: ${missing[*]}"
  # One broken third-party source fails the update, yet leaves Debian's own lists usable.
  apt_get update >&2 || true
  apt_get install --no-install-recommends "${missing[@]}" >/dev/null
}

# Prints the first Python that has the tests' modules. Debian's belong to /usr/bin/python3, which
# may not be the first on PATH.
find_python() {
  local candidate check='import importlib.util as u, sys; sys.exit(not all(map(u.find_spec, sys.argv[1:])))'
  for candidate in ${PARLOUR_PYTHON:+"$PARLOUR_PYTHON"} python3 /usr/bin/python3 "$conda_folder/bin/python3"; do
    if "$candidate" -c "$check" "${test_modules[@]}" 2>/dev/null; then
      command -v "$candidate"
      return
    fi
  done
  return 1
}

use_debian() {
  install_packages "${packages[@]}" || return
  say "Using Debian's packages"
  # An active conda environment would otherwise mix its compiler and libraries with Debian's.
  export PATH=/usr/bin:$PATH
}

# CMake is the judge of what is installed, wherever environment modules have put it.
use_installed() {
  local trial
  trial=$(mktemp -d)
  lacking=$(cmake -S "$root" -B "$trial" "${generator[@]}" -DPARLOUR_TESTS="$testing" \
    -DPARLOUR_BENCHMARKS="$testing" 2>&1 >/dev/null) && lacking=
  rm -rf "$trial"
  if [[ -z $lacking && $testing == ON ]] && ! find_python >/dev/null; then
    lacking="No Python has all of: ${test_modules[*]}"
  fi
  [[ -z $lacking ]] || return
  say "Using the libraries that are already installed"
}

use_conda() {
  # The copy marks an environment that is whole and up to date.
  local made_from=$conda_folder/conda-meta/parlour-environment.yml
  if ! cmp -s "$root/environment.yml" "$made_from"; then
    local tool action=create wanted
    tool=$(type -P micromamba mamba conda | head -n 1)
    [[ -n $tool ]] || return
    [[ -d $conda_folder/conda-meta ]] && action=install
    # `conda env create` cannot be told to pass over the channels in the user's settings, and a
    # fresh Miniconda stops at the terms of those. So the file's packages are named one by one.
    mapfile -t wanted < <(sed -n '/^dependencies:/,$s/^  - \([^ ]*\).*/\1/p' "$root/environment.yml")
    say "Making a conda-forge environment in $conda_folder (about 2 GB) with $tool"
    "$tool" "$action" --yes --quiet --prefix "$conda_folder" \
      --override-channels --channel conda-forge "${wanted[@]}" >&2 || return
    cp "$root/environment.yml" "$made_from"
  fi
  say "Using the conda environment in $conda_folder"
  export CONDA_PREFIX=$conda_folder PATH=$conda_folder/bin:$PATH
  export CC=$conda_folder/bin/gcc CXX=$conda_folder/bin/g++
}

choose_generator() {
  if command -v ninja >/dev/null; then generator=(-G Ninja); else generator=(-G "Unix Makefiles"); fi
}

# set_up run|test
set_up() {
  testing=OFF
  if [[ $1 == test ]]; then
    testing=ON
    packages+=("${test_packages[@]}")
  fi
  [[ ${PARLOUR_SETUP:-} =~ ^(|debian|installed|conda)$ ]] ||
    fail "PARLOUR_SETUP is '$PARLOUR_SETUP': use debian, installed or conda"
  choose_generator
  for route in ${PARLOUR_SETUP:-debian installed conda}; do
    "use_$route" && return
  done
  [[ -z ${lacking:-} ]] || printf '%s\n\n' "$lacking" >&2
  fail "something that Parlour needs is missing, and cannot be installed from here. Do one of these:
  - put micromamba, mamba or conda on PATH (no root needed), and run this again;
  - have these Debian packages installed, or load the modules that match them:
$(fold -s -w 90 <<<"${packages[*]}" | sed 's/^/      /')"
}

# configure [CMAKE_OPTION...]
configure() {
  choose_generator
  # CMake's cache would keep the libraries of another route.
  local tools="$route ${CXX:-} ${generator[*]}" record=$build/configured-with
  if [[ -f $record && $(<"$record") != "$tools" ]]; then
    rm -rf "$build/CMakeCache.txt" "$build/CMakeFiles"
  fi
  # A folder that already builds the tests keeps them.
  local options=()
  if [[ $testing == OFF ]] && ! grep -qsx 'PARLOUR_TESTS:BOOL=ON' "$build/CMakeCache.txt"; then
    options=(-DPARLOUR_TESTS=OFF -DPARLOUR_BENCHMARKS=OFF)
  fi
  mkdir -p "$build"
  echo "$tools" >"$record"
  cmake -S "$root" --preset release -B "$build" "${generator[@]}" "${options[@]}" "$@" >/dev/null
}

# compile FOLDER [CMAKE_BUILD_OPTION...]
compile() {
  say "Building in $1"
  # nproc obeys OMP_NUM_THREADS, which is meant for the simulations.
  cmake --build "$@" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(env -u OMP_NUM_THREADS nproc)}" >&2
}
