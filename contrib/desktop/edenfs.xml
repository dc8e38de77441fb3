<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <!-- A PAK has no magic, and many games use that extension, so only Eden's own names are claimed. -->
  <mime-type type="application/x-eden-pak">
    <comment>Eden Studios PAK archive</comment>
    <generic-icon name="package-x-generic"/>
    <glob pattern="rootcars.pak" weight="80"/>
    <glob pattern="rootcar2.pak" weight="80"/>
    <glob pattern="rootcar4.pak" weight="80"/>
    <glob pattern="rootspec.pak" weight="80"/>
    <glob pattern="rootgen.pak" weight="80"/>
    <glob pattern="rootgame.pak" weight="80"/>
  </mime-type>
  <mime-type type="application/x-eden-zap">
    <comment>Eden Studios ZAP archive</comment>
    <generic-icon name="package-x-generic"/>
    <magic priority="60">
      <match type="string" offset="0" value="ZAP!\000\000\001\000"/>
    </magic>
  </mime-type>
</mime-info>
