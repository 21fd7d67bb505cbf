package maps

// +kubebuilder:object:generate=true
type Grid [][]int

type NotAskedFor struct{ Cells []int }
