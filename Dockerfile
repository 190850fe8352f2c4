# The kg command, for the schedule service of docker-compose.yml.
FROM python:3.12-slim
RUN --mount=type=bind,target=/source,rw pip install --no-cache-dir /source
RUN useradd --create-home kg && install -d -o kg /data
USER kg
ENV KG_HOME=/data/home KG_CACHE=/data/cache PYTHONUNBUFFERED=1
VOLUME /data
ENTRYPOINT ["kg"]
