# A large site behind HTTPS. Put WARROOM_DOMAIN and POSTGRES_PASSWORD in .env: see docs/hosting.md.
name: warroom

x-warroom: &warroom
  build: .
  restart: unless-stopped
  init: true
  env_file: .env
  environment:
    DATABASE_URL: postgres://warroom:${POSTGRES_PASSWORD:?Set it in .env}@postgres/warroom
    REDIS_URL: redis://redis:6379/0
    WARROOM_HOSTS: ${WARROOM_DOMAIN:?Set it in .env}
    WARROOM_SITE_URL: https://${WARROOM_DOMAIN}
    WARROOM_HTTPS: "1"
  volumes:
    - data:/data
  # The web processes migrate the database, so the workers wait for them.
  depends_on:
    web: { condition: service_healthy }

services:
  proxy:
    image: caddy:2
    restart: unless-stopped
    environment:
      WARROOM_DOMAIN: ${WARROOM_DOMAIN}
    ports: ["80:80", "443:443"]
    volumes:
      - ./deploy/Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data

  web:
    <<: *warroom
    command: warroom serve --no-worker --host 0.0.0.0
    deploy:
      replicas: 3
    depends_on:
      postgres: { condition: service_healthy }
      redis: { condition: service_started }
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as u; u.urlopen('http://localhost:8000/healthz?web')"]
      interval: 10s
      start_period: 2m

  quick:
    <<: *warroom
    command: celery -A warroom worker --queues=quick --hostname=quick@%h --concurrency=2 --without-mingle --without-gossip

  long:
    <<: *warroom
    command: celery -A warroom worker --queues=long --hostname=long@%h --concurrency=2 --without-mingle --without-gossip

  beat:
    <<: *warroom
    command: celery -A warroom beat

  postgres:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: warroom
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: pg_isready --host 127.0.0.1 --username warroom
      interval: 5s
      retries: 20

  redis:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --save, ""] # Jobs live in the database, so Redis keeps nothing.

volumes:
  certificates:
  data:
  database:
