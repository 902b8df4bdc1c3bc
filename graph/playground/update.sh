#!/bin/sh
# Refreshes assets/third_party from npm, with the licence of every package in it.
set -eu
out=$(cd "$(dirname "$0")" && pwd)/assets/third_party
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
npm install --prefix . --ignore-scripts --no-audit --no-fund \
	graphiql@4.1.2 react@18.3.1 react-dom@18.3.1 graphql@16 graphql-ws@6.4.3 \
	@fontsource/roboto@5.0.8 @fontsource/fira-code@5 # GraphiQL's style sheet holds both fonts.
cd node_modules
cp graphiql/graphiql.min.js graphiql/graphiql.min.css graphql-ws/umd/graphql-ws.min.js \
	react/umd/react.production.min.js react-dom/umd/react-dom.production.min.js "$out"
find . -maxdepth 3 -type f -iname 'licen[cs]e*' ! -path './@types/*' | LC_ALL=C sort | while read -r licence; do
	printf '\n===== %s\n\n' "$(dirname "${licence#./}")"
	cat "$licence"
done >"$out/LICENSES.txt"
