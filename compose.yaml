# Scaled mode on one machine. Put POSTGRES_PASSWORD and TOMORI_PUBLIC_URL in .env first.
x-tomori: &tomori
  build: .
  env_file: .env
  environment:
    TOMORI_DATA_DIR: /data
    DATABASE_URL: postgres://tomori@postgres/tomori
    # Outside the URL, where characters such as / and @ would need encoding. PostgreSQL's client reads it.
    PGPASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}
    REDIS_URL: redis://redis/0
  # Every process needs the same two keys, which the first start writes here.
  volumes: [data:/data]
  restart: unless-stopped
  depends_on:
    migrate: { condition: service_completed_successfully }
    redis: { condition: service_started }

services:
  migrate:
    <<: *tomori
    command: tomori migrate
    restart: "no"
    depends_on:
      postgres: { condition: service_healthy }
  web:
    <<: *tomori
    command: tomori web --host 0.0.0.0
    ports: ["127.0.0.1:8000:8000"]
    healthcheck:
      test: [CMD, python, -c, "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/readyz')"]
  models:
    <<: *tomori
    command: celery -A tomori worker -Q models -n models@%h
    # A worker that is asked to stop finishes its runs first.
    stop_grace_period: 5m
  waits:
    <<: *tomori
    command: celery -A tomori worker -Q waits -n waits@%h
  bot:
    <<: *tomori
    command: tomori bot
  postgres:
    image: postgres:15
    command: postgres -c max_connections=250
    environment:
      POSTGRES_USER: tomori
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes: [postgres:/var/lib/postgresql/data]
    restart: unless-stopped
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, tomori]
      interval: 2s
      retries: 30
  redis:
    image: redis:7
    # The database is the truth, so Redis has nothing worth saving.
    command: redis-server --save ""
    restart: unless-stopped

volumes:
  data:
  postgres:
