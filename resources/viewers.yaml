# The programs that Visualize and Connect can start. docs/viewers.md describes the keys.
- name: tensorboard
  title: TensorBoard
  program: tensorboard
  install: pip install tensorboard "setuptools<81"
  command: exec tensorboard --logdir "$VIEWER_LOGDIR" --host 127.0.0.1 --port "$VIEWER_PORT" --reload_interval 5
  readyAt: /data/environment

- name: visualdl
  title: VisualDL
  framework: paddlepaddle
  program: visualdl
  install: pip install visualdl
  folder: output
  command: exec visualdl --logdir "$VIEWER_LOGDIR" --host 127.0.0.1 --port "$VIEWER_PORT"
  paths: root
  page: /app/

- name: jupyterlab
  title: JupyterLab
  runsInJob: true
  program: jupyter-lab
  install: pip install jupyterlab
  # The base and the token are secrets, so they stay off its command line. "Remote access" only lets a request name
  # the team server as its host.
  command: |
    folder=$(mktemp -d) || exit
    trap 'rm -r "$folder"' EXIT
    trap : HUP TERM
    echo 'import os; c.ServerApp.base_url = os.environ["VIEWER_BASE"]' >"$folder/base.py"
    JUPYTER_TOKEN=$VIEWER_TOKEN jupyter-lab --config "$folder/base.py" --no-browser --allow-root \
        --ip 127.0.0.1 --port "$VIEWER_PORT" --port-retries 0 --LabApp.news_url=None \
        --LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate --ServerApp.allow_remote_access=True
  authorization: token
  paths: base
  readyAt: /api/status
  page: /lab

- name: port
  title: A port of the job
  runsInJob: true
  paths: root
