name: crescout
owner: crescout
description: Learn cis-regulatory elements from known examples and find the rest in a genome
long_description: |
  crescout trains on known elements, such as peaks, and scans a genome for the others. It measures
  its precision against the real genome, discovers motifs, and scores variants.
# Placeholders, until the project has a public home.
homepage_url: https://example.org/crescout
remote_repository_url: https://example.org/crescout/tree/main/galaxy_tools
categories:
  - Epigenetics
  - Sequence Analysis
type: unrestricted
exclude:
  - workflows
auto_tool_repositories:
  name_template: "{{ tool_id }}"
  description_template: "{{ tool_name }}, of the crescout suite"
suite:
  name: suite_crescout
  description: All crescout tools
