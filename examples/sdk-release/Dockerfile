# A hosted docs endpoint.
#   docker build --build-arg SPECBAKE_GIT=URL -t parcels-docs .
#   docker run -p 8080:8080 parcels-docs --http-allow-host docs.parcels.example
FROM rust:1-bookworm AS build
ARG SPECBAKE_GIT
RUN cargo install --locked --git "$SPECBAKE_GIT" specbake
WORKDIR /api
COPY . .
RUN specbake generate --with-http --out /docs

FROM gcr.io/distroless/cc-debian12:nonroot
COPY --from=build /docs /docs
EXPOSE 8080
ENTRYPOINT ["/docs", "--http", "0.0.0.0:8080"]
