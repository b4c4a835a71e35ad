# Everything that builds, tests and plots, for machines without root.
#
# MPI is left out on purpose. Shards need none, and an MPI job should use the cluster's own, which
# knows its network and its Slurm; a second mpirun on PATH would hide that one. See docs/install.md.
name: parlour
channels:
  - conda-forge
  - nodefaults
dependencies:
  # Building
  - c-compiler
  - cxx-compiler
  - cmake
  - ninja
  - pip
  - pkg-config
  - scikit-build-core
  - cli11
  - fmt
  - gmp
  - hdf5=*=nompi*
  - isa-l
  - libdeflate
  - libflint
  - libhwy
  - mpfr
  - nlohmann_json
  - spdlog>=1.15  # older ones bundle a fmt of their own, which clashes with the one above
  - tomlplusplus
  - xxhash
  # Testing and measuring
  - benchmark
  - glpk
  - gtest
  - gmock
  - ipykernel
  - libnetcdf
  - nbclient
  - pari
  - pytest
  - pytest-xdist
  - rapidcheck
  - scipy
  # Reading and plotting results
  - python>=3.11
  - h5netcdf
  - h5py
  - matplotlib-base
  - netcdf4
  - pandas
  - tqdm
  - xarray
