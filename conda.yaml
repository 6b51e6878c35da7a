name: aridcast
channels: [conda-forge]
dependencies:
  - python=3.11
  - pip
  # The dependencies of pyproject.toml; a test keeps the two alike.
  - pip:
      - filelock>=3.16
      - keras>=3.16,<4
      - loky>=3.7
      - matplotlib>=3.10
      - mlflow>=3.19,<4
      - netcdf4>=1.7
      - numpy>=2
      - optuna>=5.1,<6
      - pandas>=3.1
      - pooch>=1.9
      - psutil>=6
      - pydantic>=2.12
      - pyyaml>=6
      - requests>=2.32
      - scikit-learn>=1.8
      - scipy>=1.15
      - sqlalchemy>=2
      - tensorflow>=2.22,<3
      - typer>=0.35
      - xarray>=2026.1
