type: Proxmox
