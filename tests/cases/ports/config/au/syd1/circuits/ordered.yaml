provider: Example Carrier
type: Dark fibre
site: ""
