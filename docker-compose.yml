# Each of these prints the set-up link. See docs/install.md.
#   docker compose up                                           this machine only
#   docker compose --profile https up                           with Caddy, for RAPT_PUBLIC_URL=https://…
#   NATS_URL=nats://nats docker compose --profile cluster up    and with NATS and a second server
x-server: &server
  build: .
  environment:
    DATABASE_URL: postgres://rapt@localhost/rapt?host=/run/postgresql
    NATS_URL: ${NATS_URL:-}
    RAPT_PUBLIC_URL: ${RAPT_PUBLIC_URL:-http://localhost:8080}
    RAPT_DRAIN_SECONDS: 3
    RAPT_TRUSTED_PROXY: 172.30.87.2
  volumes:
    - socket:/run/postgresql
  depends_on:
    postgres:
      condition: service_healthy
  cap_drop: [ALL]
  security_opt: [no-new-privileges:true]
  ulimits:
    # A core dump would hold frames.
    core: 0
  restart: unless-stopped

services:
  rapt:
    <<: *server
    ports:
      - 127.0.0.1:8080:8080

  rapt-2:
    <<: *server
    profiles: [cluster]

  nats:
    image: nats:2.10
    profiles: [cluster]
    restart: unless-stopped

  caddy:
    image: caddy:2
    profiles: [https, cluster]
    environment:
      RAPT_PUBLIC_URL: ${RAPT_PUBLIC_URL:-}
      RAPT_SERVERS: rapt:8080 ${NATS_URL:+rapt-2:8080}
    networks:
      default:
        ipv4_address: 172.30.87.2
    ports:
      - 80:80
      - 443:443
    volumes:
      - ./packaging/Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data
    restart: unless-stopped

  # It has no network, and so needs no password: only the shared socket leads to it.
  postgres:
    image: postgres:17-bookworm
    command: -c jit=off -c log_error_verbosity=terse -c log_min_error_statement=panic
    network_mode: none
    environment:
      POSTGRES_USER: rapt
      POSTGRES_HOST_AUTH_METHOD: trust
    volumes:
      - data:/var/lib/postgresql/data
      - socket:/run/postgresql
    shm_size: 256mb
    healthcheck:
      # Over TCP, because the server that sets up a new database listens on the socket alone.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, rapt]
      interval: 2s
      retries: 30
    restart: unless-stopped

networks:
  default:
    ipam:
      config:
        # Caddy's address lies outside the range that the others are given theirs from.
        - subnet: 172.30.87.0/24
          ip_range: 172.30.87.128/25

volumes:
  certificates:
  data:
  socket:
