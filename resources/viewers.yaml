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
  # Without a language, its page fails in a browser that asks for neither English nor Chinese.
  command: exec visualdl --logdir "$VIEWER_LOGDIR" --host 127.0.0.1 --port "$VIEWER_PORT" --language en --disable-telemetry
  paths: root
  page: /app/index

- name: jupyterlab
  title: JupyterLab
  runsInJob: true
  program: jupyter-lab
  install: pip install jupyterlab, or add that package to the job (--pip jupyterlab)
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
