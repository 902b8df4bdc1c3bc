#!/bin/sh
# Deploys a commit once two people have approved it.
set -eu
usage="usage: deploy.sh COMMIT RUN_ID AUTHOR"
commit=${1:?$usage} run=${2:?$usage} author=${3:?$usage}

# Any answer but an approval ends the script here, with the status of ask.
quorate ask deploy-gate \
  --title "Deploy $commit" \
  --data "commit=$commit" \
  --ref "$commit" \
  --for "$author" \
  --key "deploy-$run" \
  --wait --timeout 1h

echo "Deploying $commit"
