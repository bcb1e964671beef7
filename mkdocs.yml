site_name: rlbook
site_description: Reinforcement learning from zero, in a sketchbook whose every number is computed.
site_url: !ENV SITE_URL # optional: for the sitemap, the 404 page and the command that installs rlbook
repo_url: !ENV REPO_URL # optional: for a link at the foot of each page

nav:
  - Home: index.md
  - Primer: primer.md
  - A first taste:
      - Two tables: lessons/two-tables.md
  - The core:
      - The loop: lessons/loop.md
      - Bandits: lessons/bandits.md
      - Q: lessons/q.md
      - MDP: lessons/mdp.md
      - Review: reviews/core.md
  - With tables:
      - Value: lessons/value.md
      - Monte Carlo and TD: lessons/monte-carlo-td.md
      - Traces: lessons/traces.md
      - The cliff: lessons/cliff.md
      - Planning: lessons/planning.md
      - Your own world: lessons/your-own-world.md
      - Review: reviews/tables.md
  - Beyond tables:
      - Gradients: lessons/gradients.md
      - Features: lessons/features.md
      - DQN: lessons/networks.md
      - Policy gradient: lessons/policy-gradient.md
      - PPO: lessons/ppo.md
      - Review: reviews/beyond-tables.md
  - RL today:
      - Logged data: lessons/logged-data.md
      - Search: lessons/search.md
      - Language models: lessons/language-models.md
      - Reasoning: lessons/reasoning.md
      - Review: reviews/today.md
  - Projects:
      - A bandit strategy: projects/bandit.md
      - Car rental: projects/car-rental.md
      - Q-learning and SARSA: projects/q-learning.md
      - Dyna-Q+: projects/dyna.md
      - REINFORCE: projects/reinforce.md
      - GRPO: projects/grpo.md
  - Cheat sheet: cheat-sheet.md
  - Glossary: glossary.md
  - Notebooks:
      - The exam world: notebooks/exam.ipynb
      - Gymnasium: notebooks/gymnasium.ipynb
  - For teachers: teachers.md
  - Reference:
      - Worlds: reference/worlds.md
      - Solving: reference/solving.md
      - Learning: reference/learning.md
      - Tile coding: reference/features.md
      - Bandits: reference/bandits.md
      - Search: reference/search.md
      - Deep learning: reference/deep.md
      - Drawing: reference/drawing.md
      - API: reference/api.md
      - Your work: reference/your-work.md
      - Marking: reference/marking.md
      - Checked against: reference/checked-against.md
      - Speed: reference/speed.md
      - Writing a page: reference/writing.md
      - Writing an exercise: reference/exercises.md
      - Writing a lab: reference/labs.md

# Material's web fonts would call a third party from every page.
theme:
  name: material
  custom_dir: docs/_builder/theme
  language: en
  font: false

# A warning fails a build. The builder checks links itself, so that it can name the line.
strict: true
validation:
  links: { anchors: ignore, unrecognized_links: ignore }

hooks:
  - docs/_builder/hooks.py

watch:
  - rlbook

exclude_docs: |
  /_builder/
  /_runtime/
  /assets/css/
  /assets/js/
  *.py
  __pycache__/
  # Of Material's own scripts and styles, pages load only the search worker.
  /assets/stylesheets/main.*.min.css*
  /assets/stylesheets/palette.*.min.css*
  /assets/javascripts/bundle.*.min.js*
  # Remove this line to search in a language other than English.
  /assets/javascripts/lunr/

markdown_extensions:
  - toc: { permalink: "#", permalink_title: Link to this section, toc_depth: 3 }
  - admonition
  - attr_list
  - def_list
  - footnotes: { USE_DEFINITION_ORDER: false }
  - md_in_html
  - smarty
  - tables
  - pymdownx.details
  - pymdownx.highlight: { linenums_style: inline }
  - pymdownx.superfences
  - pymdownx.tabbed

# markdown-exec and mkdocs-jupyter are not listed here: as plugins they would run every page's code in
# this one process. The builder calls them in each page's own (_builder/executing.py, notebooks.py).
plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [.]
          options:
            show_root_heading: false
            show_root_toc_entry: false
            show_source: false
            separate_signature: true
            members_order: source
            heading_level: 3
            show_bases: false
            show_labels: false
            show_attribute_values: false
            docstring_section_style: list
            merge_init_into_class: true
            show_root_full_path: false
            inherited_members: true
            filters: ["!^_"]
