site_name: tabletop-envs
site_description: Modern board games as fast reinforcement-learning environments
site_dir: build/site
theme:
  name: readthedocs
  highlightjs: false
exclude_docs: |
  *.py
  __pycache__/
hooks: [scripts/docs_hooks.py]
validation:
  anchors: warn
  unrecognized_links: warn
