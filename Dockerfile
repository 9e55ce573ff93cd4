# The default target is the NLG server, with no torch and no Rasa. See docs/server.md.

FROM python:3.12-slim AS build
COPY . /src
RUN python -m venv /opt/venv && /opt/venv/bin/pip install --no-cache-dir "/src[remote]"
# Preparing the reader here lets the server start with no network. For Chinese, give builtin:zh.
ARG READER=builtin
RUN HF_ASSETS_CACHE=/opt/reader /opt/venv/bin/s2stemp generate --model "$READER" --style question "Hello"

# Rasa needs the package too, because an archive names its component.
FROM python:3.10-slim AS rasa
COPY . /src
RUN pip install --no-cache-dir --constraint /src/constraints.txt "/src[rasa]" && useradd --create-home bot
USER bot
WORKDIR /bot
EXPOSE 5005
ENTRYPOINT ["rasa"]
CMD ["run"]

FROM python:3.12-slim AS server
RUN useradd --create-home bot
COPY --from=build /opt/venv /opt/venv
COPY --from=build --chown=bot /opt/reader /opt/reader
ENV PATH=/opt/venv/bin:$PATH HF_ASSETS_CACHE=/opt/reader
USER bot
WORKDIR /bot
EXPOSE 5056
HEALTHCHECK --interval=5s --start-period=2m \
    CMD ["python", "-c", "import urllib.request as web; web.urlopen('http://127.0.0.1:5056/ready')"]
ENTRYPOINT ["s2stemp", "serve", "--host", "0.0.0.0"]
