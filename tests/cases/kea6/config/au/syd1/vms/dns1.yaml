cluster: pve1
duid: 0:3:0:1:52:54:0:0:0:17
networks: {six: ""}
