lumascope_layer(io SOURCES USES lumascope_core)
