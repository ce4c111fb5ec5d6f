# The least that Trainyard needs in a namespace. It can create Secrets, and cannot read any.
#
#   kubectl --namespace NAMESPACE apply --filename role.yaml
#   kubectl --namespace NAMESPACE create rolebinding trainyard --role trainyard --user NAME
#
# The Nodes page, the compute cards and short GPU types such as a100 also need `list` on nodes, through a ClusterRole.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: trainyard
rules:
  - {apiGroups: [batch], resources: [jobs], verbs: [create, get, list, watch, delete]}
  - {apiGroups: [""], resources: [services], verbs: [create, get, delete]}
  - {apiGroups: [""], resources: [secrets], verbs: [create]}
  - {apiGroups: [""], resources: [pods], verbs: [get, list, watch]}
  - {apiGroups: [""], resources: [pods/log], verbs: [get]}
  - {apiGroups: [""], resources: [pods/exec], verbs: [create, get]}
  - {apiGroups: [""], resources: [events], verbs: [list, watch]}
  # Not needed if the cluster names its `volume`. Only a claim that could not be bound is ever deleted.
  - {apiGroups: [""], resources: [persistentvolumeclaims], verbs: [create, get, delete]}
