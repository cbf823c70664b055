site_name: tabletop-envs
site_description: Modern board games as fast reinforcement-learning environments
site_dir: build/site
theme:
  name: readthedocs
  highlightjs: false
  navigation_depth: 3
extra_css: [style.css]
exclude_docs: |
  *.py
  __pycache__/
nav:
  - Welcome: index.md
  - Glossary: glossary.md
  - Tutorials: [train-an-agent.md, compare-strategies.md, own-networks.md]
  - The games:
      - games/tectonica.md
      - games/unearth.md
      - games/terra.md
      - games/terra-board.md
      - games/terra-decks.md
      - games/terakh.md
      - games/terraforming_mars.md
      - games/terraforming_mars_colonies.md
  - Using the environments: [interface.md, clients.md, pictures.md, speed.md]
  - Agents: [agents.md, champion.md, shipped-weights.md, ladder.md, language-models.md]
  - Training: [value-learning.md, training.md, leagues.md, own-learner.md, search.md]
  - Measuring agents: [tournaments.md, tuning.md, studies.md, runs.md]
  - Studying a game: [analysis.md, positions.md, effects.md, changes.md]
  - Playing and watching: [playing.md, replays.md]
  - Extending the library: [adding-a-game.md, writing-a-game.md, architecture.md]
  - Reference:
      - commands.md
      - reference/environments.md
      - reference/agents.md
      - reference/experiments.md
      - reference/core.md
      - stored-files.md
not_in_nav: results/
hooks: [scripts/docs_hooks.py]
validation:
  anchors: warn
  unrecognized_links: warn
markdown_extensions:
  - pymdownx.highlight: {noclasses: true}
  - pymdownx.superfences
plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [., agents, experiments]
          options:
            extensions: [griffe_sphinx]  # reads the "#:" comments of attributes
            show_root_heading: true
            show_source: false
            show_bases: false
            show_labels: false
            show_attribute_values: false
            show_signature_annotations: true
            separate_signature: true
            line_length: 80
            merge_init_into_class: true
            members_order: source
            filters:
              # Private names, and those that only the library's own packages call.
              - "!^_"
              - "!^(vouched|kernel|rules|tables_hash|deal|under|differences|chooser|reshuffling)$"
              - "!^(network_for|settings_for|context_names|is_latest|add_footer|changed_since)$"
