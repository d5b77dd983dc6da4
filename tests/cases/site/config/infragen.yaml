existing:
  tenants: [Landlord]
  custom_fields: [owner, ticket]
  device_types: [Patch 24]
silence: [looked-up, unsupported-key]
