parent: Shared hall
