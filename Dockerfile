FROM node:26-trixie-slim AS node

FROM rust:1.100-trixie AS build
# The build fetches the models and makes the pages with npm.
COPY --from=node /usr/local/bin /usr/local/bin
COPY --from=node /usr/local/lib/node_modules /usr/local/lib/node_modules
WORKDIR /src
COPY . .
RUN cargo build --profile dist --locked -p rapt

FROM debian:trixie-slim
# Root certificates for sign-in and webhooks, and Postgres 17's pg_dump for `rapt backup`.
RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates postgresql-client-17 \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --create-home rapt \
    && install -d -o rapt -m 700 /var/lib/rapt
COPY --from=build /src/target/dist/rapt /usr/local/bin/rapt
USER 10001
WORKDIR /home/rapt
ENV RAPT_LISTEN=0.0.0.0:8080 RAPT_DATA_DIR=/var/lib/rapt
# Without DATABASE_URL the school is kept here.
VOLUME /var/lib/rapt
EXPOSE 8080
ENTRYPOINT ["rapt"]
