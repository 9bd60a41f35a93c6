site_name: wavecred
site_description: Simultaneous credible bands for noisy curves
site_dir: build/site
use_directory_urls: false  # so that the pages open from disk
strict: true
exclude_docs: |
  *.py
  __pycache__
hooks: [docs/build_site.py]  # adds the home page, the API reference and the navigation
watch: [README.md, api]

validation:
  anchors: warn

theme:
  name: readthedocs
  navigation_depth: 3

markdown_extensions:
  - toc: {permalink: true, toc_depth: 3}

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [build/source]
          options:
            docstring_style: numpy
            docstring_options: {warnings: false}
            docstring_section_style: list
            filters: ["!^_"]
            inherited_members: true
            members_order: source
            separate_signature: true
            show_bases: false
            show_root_full_path: false
            show_root_heading: true
            show_source: false
