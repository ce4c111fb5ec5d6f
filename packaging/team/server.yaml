# After a change: systemctl restart trainyard. Running jobs go on.
dataFolder: /var/lib/trainyard
listen: 0.0.0.0
port: 8443
certificate: /etc/trainyard/certificate.pem
key: /etc/trainyard/key.pem
# Each open TensorBoard or JupyterLab takes one of these.
viewerPorts: 8444-8507
# Private hosts and subnets that webhooks may reach, such as [chat.lab.example, 10.1.0.0/16].
webhookAllow: []
