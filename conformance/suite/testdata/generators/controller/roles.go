// +kubebuilder:rbac:groups=core,resources=pods;secrets,verbs=list;get
package controller

// +kubebuilder:rbac:groups="",resources=pods,verbs=watch
// +kubebuilder:rbac:groups=apps;batch,resources={deployments,jobs},verbs=get;*
// +kubebuilder:rbac:groups=garden.example.com,resources=beds/status,verbs=get;update;patch
// +kubebuilder:rbac:groups=shed.example.com,resources=beds/status,verbs=patch;update;get
// +kubebuilder:rbac:groups=*,resources=*,resourceNames=b;a;b,verbs=use
// +kubebuilder:rbac:urls=/metrics,verbs=get
// +kubebuilder:rbac:urls=/healthz;/readyz/*,verbs=get

type Reconciler struct{}

// +kubebuilder:rbac:groups=coordination.k8s.io,resources=leases,verbs=create,namespace=shed
// +kubebuilder:rbac:groups=core,resources=events,verbs=create,namespace=shed,roleName=recorder
// +kubebuilder:rbac:groups=core,resources=nodes,verbs=get,roleName=auditor

// Reconcile has its markers above a blank line.
func (Reconciler) Reconcile() {}
