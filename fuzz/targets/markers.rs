//! Comment lines, put on a package, a kind, a type and fields, through both derivations.
#![no_main]

use typekube_fuzz::{check_location, folder};
use typekube_loader::Loader;
use typekube_model::catalog::{self, Stock};
use typekube_model::markers::{self, Family};
use typekube_model::{Model, custom};

/// Each `%` takes the comment.
const TEMPLATE: &str = r#"// +groupName=garden.test
%package v1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// +kubebuilder:object:root=true
%type Bed struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`
	Spec Spec `json:"spec"`
}

// +genclient
%type Shed struct {
	metav1.TypeMeta `json:",inline"`
	Spec Spec `json:"spec"`
}

%type Spec struct {
%	Name string `json:"name"`
%	Rows []int32 `json:"rows,omitempty"`
}
"#;

libfuzzer_sys::fuzz_target!(|lines: &str| {
    let comment: String = lines.lines().map(|line| format!("// {line}\n")).collect();
    let text = TEMPLATE.replace('%', &comment);
    let module = folder(&[("go.mod", b"module garden.test/v1"), ("a.go", text.as_bytes())]);
    let loader = Stock::prepare(Loader::new(module.path(), None));
    let model = Model::new(&loader);
    let Ok(packages) = model.packages(&loader.find(&["."]).unwrap()) else { return };
    let options = custom::Options { feature_gates: Some([].into()), ..Default::default() };
    catalog::derive(&packages, &[], &options).1.iter().for_each(check_location);
    for package in packages {
        markers::check(package, &[Family::Crd, Family::Object]).iter().for_each(check_location);
    }
});
