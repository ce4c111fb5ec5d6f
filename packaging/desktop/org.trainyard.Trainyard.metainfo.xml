<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>org.trainyard.Trainyard</id>
  <name>Trainyard</name>
  <summary>Queue and watch machine-learning training jobs</summary>
  <metadata_license>CC0-1.0</metadata_license>
  <project_license>GPL-3.0-only</project_license>
  <description>
    <p>
      Trainyard runs training jobs on your own computer, on Slurm and on Kubernetes, from one window. It shows their
      status, loss curves, metrics and logs, compares them, and opens TensorBoard or a shell on them. Training code needs
      no change.
    </p>
  </description>
  <launchable type="desktop-id">trainyard.desktop</launchable>
  <provides>
    <binary>trainyard</binary>
    <mediatype>x-scheme-handler/trainyard</mediatype>
  </provides>
  <content_rating type="oars-1.1"/>
</component>
