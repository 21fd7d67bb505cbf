apiVersion: garden.example.com/v1
kind: Bed
metadata:
  name: north
spec:
  keeper: the allotment society
  rows: 3
  crops:
  - row: 1
    plant: peas
