# Build from the repository's root: docker build -f containers/Dockerfile -t crescout .
ARG BASE=python:3.14-slim

FROM ${BASE} AS runtime
RUN apt-get update \
    && apt-get install -y --no-install-recommends libstdc++6 procps \
    && rm -rf /var/lib/apt/lists/*

# pyBigWig comes as source, so only this stage has a compiler.
FROM runtime AS build
RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates gcc libc6-dev zlib1g-dev
# For a network that has its own certificate authority.
ARG PIP_CERT
COPY setup.cfg pyproject.toml README.md LICENSE /source/
COPY lib /source/lib
# An image cannot know its host's processor, which may lack AVX2.
RUN python3 -m venv /opt/crescout \
    && /opt/crescout/bin/pip install --no-cache-dir '/source[old-cpu]'

FROM runtime
LABEL base_image="python:3.14-slim" \
      version="1" \
      software="crescout" \
      software.version="0.2.0" \
      about.summary="Learn cis-regulatory elements from known examples and find the rest in a genome" \
      about.home="https://example.org/crescout" \
      about.documentation="https://example.org/crescout/tree/main/docs" \
      about.license="SPDX:MIT" \
      about.license_file="/usr/share/doc/crescout/LICENSE" \
      about.tags="Genomics,Epigenetics"
COPY --from=build /opt/crescout /opt/crescout
COPY LICENSE /usr/share/doc/crescout/
RUN useradd --create-home --uid 1000 biodocker && install -d -o biodocker /data
ENV PATH=/opt/crescout/bin:$PATH
USER biodocker
WORKDIR /data
CMD ["crescout", "--help"]
