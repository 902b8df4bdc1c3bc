schema: [schema.graphqls]
exec: {filename: generated.go, package: plain}
model: {filename: models_generated.go, package: plain}
skip_mod_tidy: true
skip_validation: true
