location: ""
