# One image for the web processes, the workers and beat. See docs/hosting.md.
FROM python:3.11-slim

ENV PYTHONUNBUFFERED=1 PYTHONUTF8=1 PIP_NO_CACHE_DIR=1 PIP_ROOT_USER_ACTION=ignore
ENV WARROOM_DATA=/data

COPY requirements.txt /src/
RUN pip install -r /src/requirements.txt
COPY . /src/
RUN pip install --no-deps /src \
    && useradd --uid 10001 --create-home warroom \
    && install -d -o warroom -m 700 /data

USER warroom
WORKDIR /home/warroom
VOLUME /data
EXPOSE 8000
CMD ["warroom", "serve", "--host", "0.0.0.0"]
