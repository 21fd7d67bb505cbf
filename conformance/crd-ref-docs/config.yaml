# crd-ref-docs needs a configuration file. Its defaults are what is measured.
processor: {}
