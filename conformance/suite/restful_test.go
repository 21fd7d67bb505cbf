package suite

import (
	"testing"

	. "example.com/conformance/suite/harness"
	gardenv1 "example.com/garden/api/v1"
	restfulspec "github.com/emicklei/go-restful-openapi/v2"
	"github.com/emicklei/go-restful/v3"
)

func TestSwaggerDocReachesGoRestful(t *testing.T) {
	// The methods compiled into this test must be the ones that typekube writes today.
	Output(Root("examples", "garden"), Typekube(), "swagger-docs", "--check")

	service := new(restful.WebService).Path("/beds")
	service.Route(service.GET("/").To(func(*restful.Request, *restful.Response) {}).Writes(gardenv1.BedList{}))
	definitions := restfulspec.BuildSwagger(restfulspec.Config{WebServices: []*restful.WebService{service}}).Definitions

	equalText(t, "Bed", definitions["v1.Bed"].Description, "Bed is a patch of ground that one keeper looks after.")
	equalText(t, "Bed.spec", definitions["v1.Bed"].Properties["spec"].Description, "spec is what should grow in the bed.")
	equalText(t, "Crop.plant", definitions["v1.Crop"].Properties["plant"].Description, `plant is what is sown, such as "peas".`)
}
