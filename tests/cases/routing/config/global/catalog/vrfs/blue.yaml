rd: "65000:10"
description: Customers
tenant: Shop
import_targets: ["65000:10"]
export_targets: ["65000:10"]
