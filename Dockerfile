FROM --platform=$BUILDPLATFORM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG TARGETARCH
ARG VERSION=v0.0.0-dev
RUN go run ./tools/release -targets "linux/${TARGETARCH:-$(go env GOARCH)}" -out /dist "$VERSION" \
 && mkdir /release /data \
 && tar -xzf /dist/*.tar.gz -C /release --strip-components=1

FROM scratch
# Root certificates are for webhooks, mail and single sign-on.
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /release/quorate /usr/local/bin/quorate
COPY --from=build /release/THIRD-PARTY-NOTICES.txt /usr/share/doc/quorate/
COPY --from=build --chown=65532:65532 /data /data
COPY --from=build --chown=65532:65532 /data /tmp
USER 65532:65532
WORKDIR /data
VOLUME /data
ENV QUORATE_LISTEN=0.0.0.0:8080
EXPOSE 8080
ENTRYPOINT ["/usr/local/bin/quorate"]
CMD ["serve"]
